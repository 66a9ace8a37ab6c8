! mpirun -n 4 heat_fortran heat.h5: the solver of heat.c. A sine wave decays in a periodic box.
program heat
    use, intrinsic :: iso_fortran_env, only: real64
    use mpi_f08
    use haloblock
    implicit none
    integer, parameter :: n = 32, sweeps = 100, sweeps_per_output = 25
    real(real64), parameter :: rate = 0.125_real64, wave = 2 * acos(-1.0_real64) / n
    type(hblock_comm) :: comm
    type(hblock_layout) :: layout
    type(hblock_halo) :: halo
    type(hblock_writer) :: writer
    real(real64), allocatable :: u(:, :, :), next(:, :, :)
    integer :: lo(3), hi(3), i, j, k, sweep
    character(4096) :: path

    call MPI_Init()
    call get_command_argument(1, path)
    call hblock_comm_create(MPI_COMM_WORLD, comm)
    call hblock_layout_create(comm, [n, n, n], layout, ghosts=[1, 1, 1], &
                              boundary=spread(HBLOCK_BOUNDARY_PERIODIC, 1, 3))
    call hblock_layout_bounds(layout, lo, hi)
    allocate (u(lo(1):hi(1), lo(2):hi(2), lo(3):hi(3)))
    do concurrent (k=lo(3):hi(3), j=lo(2):hi(2), i=lo(1):hi(1))
        u(i, j, k) = sin(wave * (i - 1)) * sin(wave * (j - 1)) * sin(wave * (k - 1))
    end do
    allocate (next, source=u)
    call hblock_halo_create(layout, u, halo)
    call hblock_writer_open(comm, path, writer, existing=HBLOCK_EXISTING_REPLACE)

    call hblock_layout_bounds(layout, lo, hi, owned=.true.)
    do sweep = 0, sweeps
        if (mod(sweep, sweeps_per_output) == 0) then
            call hblock_writer_begin_step(writer, real(sweep, real64))
            call hblock_write_field(writer, "u", layout, u)
            call hblock_writer_end_step(writer)
        end if
        call hblock_halo_exchange(halo, u)
        do concurrent (k=lo(3):hi(3), j=lo(2):hi(2), i=lo(1):hi(1))
            next(i, j, k) = u(i, j, k) + rate * (u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) &
                + u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1) - 6 * u(i, j, k))
        end do
        u = next
    end do

    call hblock_writer_close(writer)
    call hblock_halo_destroy(halo)
    call hblock_layout_destroy(layout)
    call hblock_comm_destroy(comm)
    call MPI_Finalize()
end program
